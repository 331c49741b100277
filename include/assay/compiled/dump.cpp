// The bodies of assay/dump/, as the target assay::compiled builds them.
#include <assay/dump/detail/impl/api_layout.hpp>
#include <assay/dump/detail/impl/capture.hpp>
#include <assay/dump/detail/impl/capture_layout.hpp>
#include <assay/dump/detail/impl/compare.hpp>
#include <assay/dump/detail/impl/fingerprint.hpp>
#include <assay/dump/detail/impl/gguf_layout.hpp>
#include <assay/dump/detail/impl/layout.hpp>
#include <assay/dump/detail/impl/merge.hpp>
#include <assay/dump/detail/impl/mindspore_layout.hpp>
#include <assay/dump/detail/impl/msprobe_input.hpp>
#include <assay/dump/detail/impl/name_choice.hpp>
#include <assay/dump/detail/impl/plain_layout.hpp>
#include <assay/dump/detail/impl/polygraphy_layout.hpp>
#include <assay/dump/detail/impl/raw_layout.hpp>
#include <assay/dump/detail/impl/safetensors_layout.hpp>
#include <assay/dump/detail/impl/shard.hpp>
#include <assay/dump/detail/impl/tolerance_choice.hpp>
#include <assay/dump/detail/impl/torch_layout.hpp>

#if defined(ASSAY_WITH_ONNX)
#include <assay/dump/detail/impl/onnx_layout.hpp>
#endif

#if defined(ASSAY_WITH_XLSX) && defined(ASSAY_WITH_ZIP)
#include <assay/dump/detail/impl/msprobe_writer.hpp>
#endif

#if defined(ASSAY_WITH_ZIP)
#include <assay/dump/detail/impl/npz_layout.hpp>
#endif
