<?xml version="1.0" encoding="UTF-8"?>
<Catch2TestRun name="t">
  <TestCase name="sort &lt;int>" line="3">
    <Section name="short">
printed <b> & unescaped
      <BenchmarkResults name="café" samples="100" iterations="4">
        <mean value="5" lowerBound="1" upperBound="9e9" ci="0.95"/>
        <standardDeviation value="12.5" lowerBound="1" upperBound="99" ci="0.95"/>
      </BenchmarkResults>
    </Section>
    <OverallResult success="true" skips="0"/>
  </TestCase>
</Catch2TestRun>
