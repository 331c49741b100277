// The bodies of assay/dump/, as the target assay::compiled builds them.
