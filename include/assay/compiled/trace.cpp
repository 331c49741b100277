// The bodies of assay/trace/, as the target assay::compiled builds them.
