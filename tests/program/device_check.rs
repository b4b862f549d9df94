//! A device whose compiler has a fault is found out before it is used.

use crate::Home;
use crate::command_line::complaint;

#[test]
#[ignore = "needs PoCL"]
fn pocl_with_a_broken_function_is_refused_and_stays_so() {
    // PoCL's built-in functions have these inner names, so a macro can put one in the place of another.
    for (broken, fault) in [
        ("-D_cl_popcount=_cl_clz", "steps a test soup to the wrong cells"),
        ("-D_cl_sqrt=_cl_fabs", "draws a test frame wrongly"),
    ] {
        let home = Home::new();
        let command = || {
            let mut command = home.command("run glider -g 4 --engine opencl");
            command.env("XDG_CACHE_HOME", home.path("cache")).env("OCL_ICD_VENDORS", "pocl.icd");
            command
        };
        let found = complaint(command().env("POCL_EXTRA_BUILD_FLAGS", broken), 1);
        assert!(found.contains(&format!("{fault}, so it is not used")), "{found}");
        // This run has a sound compiler, so it can only know the verdict from the first.
        assert_eq!(complaint(&mut command(), 1), found);
    }
}
