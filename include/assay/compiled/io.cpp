// The bodies of assay/io/, as the target assay::compiled builds them.
