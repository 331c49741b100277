// The bodies of assay/trend/, as the target assay::compiled builds them.
