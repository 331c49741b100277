/// What the executable asks of its process, and the library may not.
#pragma once

namespace cli {

/// Makes a closed pipe or a file size limit an ordinary failed write, has Ctrl-C and its like remove temporary files,
/// and keeps files from taking the place of a closed standard stream. Call it first of all.
void prepare_process();

}  // namespace cli
