<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="assay" tests="3" failures="1" errors="0" time="0.007"                                                                 >
  <testsuite name="report" tests="3" failures="1" errors="0" time="0.007" skipped="0"                                                     >
    <testcase name="tiled" classname="report.Provider CUTLASS, OperationKind gemm, m 8" time="0.002000000">
      <system-out>Problem: 1
Provider: CUTLASS
OperationKind: gemm
Operation: tiled
Disposition: passed
Status: success
m: 8
Bytes: 1024
Flops: 4000000
Flops/Byte: 3906
Runtime: 2 ms
GB/s: 5e-04 GiB/s
GFLOPs: 2</system-out>
    </testcase>
    <testcase name="naive" classname="report.Provider CUTLASS, OperationKind gemm, m 8" time="0.004000000">
      <system-out>Problem: 1
Provider: CUTLASS
OperationKind: gemm
Operation: naive
Disposition: passed
Status: success
m: 8
Bytes: 1024
Flops: 4000000
Flops/Byte: 3906
Runtime: 4 ms
GB/s: 2e-04 GiB/s
GFLOPs: 1</system-out>
    </testcase>
    <testcase name="tiled" classname="report.Provider CUTLASS, OperationKind gemm, m 16" time="0.001000000">
      <failure message="incorrect" type="fail">incorrect</failure>
      <system-out>Problem: 2
Provider: CUTLASS
OperationKind: gemm
Operation: tiled
Disposition: incorrect
Status: success
m: 16
Bytes: 4096
Flops: 8000000
Flops/Byte: 1953
Runtime: 1 ms
GB/s: 0.004 GiB/s
GFLOPs: 8</system-out>
    </testcase>
    <system-out>1 failed, 2 passed</system-out>
  </testsuite>
</testsuites>
