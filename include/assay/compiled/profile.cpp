// The bodies of assay/profile/, as the target assay::compiled builds them.
