<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testsuite name="cart" time="0.003951" disabled="0" errors="0" tests="2" failures="0" skipped="1" hostname="host">
		<testcase name="is empty" time="0.000577" classname="test"/>
		<testcase name="is paid" time="0.000086" classname="test">
			<skipped type="skipped" message="true"/>
		</testcase>
	</testsuite>
	<testsuite name="search" time="0.000485" disabled="0" errors="0" tests="1" failures="1" skipped="0" hostname="host">
		<testsuite name="by name" time="0.000371" disabled="0" errors="0" tests="1" failures="1" skipped="0" hostname="host">
			<testcase name="is empty" time="0.000215" classname="test" failure="no">
				<failure type="testCodeFailure" message="no">
[Error [ERR_TEST_FAILURE]: no] { code: 'ERR_TEST_FAILURE', failureType: 'testCodeFailure', cause: [Error: no] }
				</failure>
			</testcase>
		</testsuite>
	</testsuite>
	<!-- tests 3 -->
	<!-- suites 3 -->
	<!-- pass 1 -->
	<!-- fail 1 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 0 -->
	<!-- duration_ms 135.27418 -->
</testsuites>
