<?xml version='1.0' encoding='utf-8'?>
<testsuites tests="1" failures="0" errors="0" time="0.244">
  <testsuite tests="1" failures="0" errors="0" time="0.244" name="bt-ai" skipped="0">
    <testcase classname="tests" name="test_hero" file="tests/test_hero.toml" time="0.244" />
  </testsuite>
</testsuites>