// The bodies of assay/baseline/, as the target assay::compiled builds them.
