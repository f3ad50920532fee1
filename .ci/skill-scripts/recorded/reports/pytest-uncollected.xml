<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="1" failures="0" skipped="0" tests="1" time="0.103" timestamp="2027-01-01T04:56:10.335302+00:00" hostname="host"><testcase classname="" name="test_uncollected" time="0.000"><error message="collection failure">ImportError while importing test module '/work/pytest/test_uncollected.py'.
Hint: make sure your test modules/packages have valid Python names.
Traceback:
/lib/__init__.py:126: in import_module
    return _bootstrap._gcd_import(name[level:], package, level)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
test_uncollected.py:1: in &lt;module&gt;
    import nowhere
E   ModuleNotFoundError: No module named 'nowhere'</error></testcase></testsuite></testsuites>