<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="3" failures="1" errors="0" time="0.002511538">
    <testsuite name="a.test.js" timestamp="2027-01-01T04:56:34.360Z" hostname="host" tests="3" failures="1" errors="0" skipped="1" time="0.002511538">
        <testcase classname="a.test.js" name="cart &gt; is empty" time="0.000532615">
        </testcase>
        <testcase classname="a.test.js" name="cart &gt; is paid" time="0">
            <skipped/>
        </testcase>
        <testcase classname="a.test.js" name="search &gt; by name &gt; is empty" time="0.000625313">
            <failure message="no" type="Error">
Error: no
            </failure>
        </testcase>
    </testsuite>
</testsuites>
