"""Run with test/lit/run, which passes the build folder."""

import os

import lit.formats

build = lit_config.params["build"]  # noqa: F821
settings = config  # noqa: F821
settings.name = "ktrc"
settings.test_format = lit.formats.ShTest(execute_external=True)
settings.suffixes = [".ir", ".ktr", ".test"]
settings.excludes = ["Inputs"]
settings.test_source_root = os.path.dirname(__file__)
settings.test_exec_root = os.path.join(build, "test", "lit")
settings.environment.update(
    PATH=os.pathsep.join([os.path.join(build, "bin"), "/usr/lib/llvm-22/bin", os.environ["PATH"]]),
    XDG_CACHE_HOME=os.path.join(build, "test", "cache"),
    KETTLE_HOME=os.path.join(build, "test"),
    LANG="en_US.UTF-8",
    TZ="UTC",
)
settings.substitutions.append(("%root", os.path.dirname(os.path.dirname(settings.test_source_root))))
settings.substitutions.append(("%build", build))
settings.substitutions.append(("%inputs", os.path.join(settings.test_source_root, "Inputs")))
