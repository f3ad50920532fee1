<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nextest-run" tests="2" skipped="0" failures="1" errors="0" uuid="405534f8-dfc5-4564-870f-2d74c7724722" timestamp="2027-01-01T04:51:11.040+00:00" time="0.032">
    <testsuite name="app" tests="2" skipped="0" errors="0" failures="1">
        <testcase name="fails" classname="app" timestamp="2027-01-01T04:51:11.043+00:00" time="0.022">
            <failure message="thread &apos;fails&apos; (25518) panicked at src/lib.rs:4:14" type="test failure with exit code 101">thread &apos;fails&apos; (25518) panicked at src/lib.rs:4:14:
no
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <system-out>
running 1 test
test fails ... FAILED

failures:

failures:
    fails

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 1 filtered out; finished in 0.00s

</system-out>
            <system-err>
thread &apos;fails&apos; (25518) panicked at src/lib.rs:4:14:
no
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
        <testcase name="passes" classname="app" timestamp="2027-01-01T04:51:11.043+00:00" time="0.029"/>
    </testsuite>
</testsuites>
