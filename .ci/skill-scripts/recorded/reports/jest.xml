<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="3" failures="1" errors="0" time="0.264">
  <testsuite name="cart" errors="0" failures="1" skipped="1" timestamp="2027-01-01T04:56:32" time="0.191" tests="3">
    <testcase classname="cart is empty" name="cart is empty" time="0.001">
    </testcase>
    <testcase classname="cart is paid" name="cart is paid" time="0">
      <skipped/>
    </testcase>
    <testcase classname="search by name is empty" name="search by name is empty" time="0">
      <failure>Error: no</failure>
    </testcase>
  </testsuite>
</testsuites>