//! Says why bubblewrap does not work on this machine, and what to do about it.

use std::fs;

pub(super) const MISSING: &str = "bubblewrap's `bwrap` is not on `PATH`; install it with `apt install bubblewrap`, \
    `dnf install bubblewrap` or the like";

/// The kernel's settings that forbid user namespaces: the name, the value that forbids them, and the cure.
const SETTINGS: [(&str, &str, &str); 3] = [
    (
        "kernel.apparmor_restrict_unprivileged_userns",
        "1",
        "give `bwrap` an AppArmor profile that allows `userns`, or set it to 0",
    ),
    ("kernel.unprivileged_userns_clone", "0", "set it to 1"),
    ("user.max_user_namespaces", "0", "raise it"),
];

/// `complaint` is what `bwrap` printed as it failed.
pub(super) fn explain(complaint: &str) -> String {
    let forbids = |(name, value, _): &&(&str, &str, &str)| {
        fs::read_to_string(format!("/proc/sys/{}", name.replace('.', "/")))
            .is_ok_and(|set| set.trim() == *value)
    };
    let cause = if complaint.contains("Unknown option") {
        "it is too old; install bubblewrap 0.10 or later, or a distribution's 0.8 or 0.9 that has `--bind-fd`"
            .to_owned()
    } else if let Some((name, value, cure)) = SETTINGS.iter().find(forbids) {
        format!("the sysctl `{name}` is {value}, which forbids user namespaces; {cure}")
    } else {
        "it must be allowed to make user namespaces and to mount `/proc`; in Docker that takes `--security-opt` with \
         `seccomp=unconfined`, `apparmor=unconfined` and `systempaths=unconfined`"
            .to_owned()
    };
    format!("bubblewrap failed ({complaint}): {cause}")
}
