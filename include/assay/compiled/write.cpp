// The bodies of assay/write/, as the target assay::compiled builds them.
