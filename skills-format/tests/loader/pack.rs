//! What is read from a pack's bytes. `tests/compile` has the build script and the macro.

use fastrand::Rng;
use skills_format::CheckedSkill;
use skills_format::pack::{self, Pack};

use crate::fixture::{loaded, with_fields};

fn tables(skill: &CheckedSkill) -> Vec<u8> {
    pack::tables(std::slice::from_ref(skill))
}

#[test]
fn a_timeout_is_read_back_to_the_nanosecond() {
    let mut rng = Rng::with_seed(0);
    for _ in 0..300 {
        let (whole, unit) = (rng.u64(1..1 << 48) >> rng.u8(..48), ["ms", "s", "m", "h"][rng.usize(..4)]);
        let timeout = format!("{whole}.{}{unit}", rng.u64(1..));
        let skill = loaded(&with_fields(&format!("governance:\n  timeout: {timeout}")));
        let limits = Pack::with_files(&tables(&skill), &[b""], &[]).skills(|packed| packed.governance);
        assert_eq!(limits, Some(vec![skill.governance]), "{timeout}");
    }
}

#[test]
fn bytes_that_are_cut_short_are_no_pack_and_damaged_ones_never_panic() {
    let bytes = tables(&loaded(&with_fields("governance: {timeout: 2s, max-retries: 1}")));
    let count = |bytes: &[u8]| {
        let pack = Pack::with_files(bytes, &[b""], &[]);
        Some((pack.skills(drop)?.len(), pack.resources(drop)?.len()))
    };
    assert_eq!(count(&bytes), Some((1, 0)));
    assert!(Pack::with_files(&bytes, &[], &[]).skills(drop).is_none(), "the contents are missing");
    for index in 0..bytes.len() {
        assert_eq!(count(&bytes[..index]), None);
        for byte in [0, 1, 0x7f, 0xff] {
            let mut damaged = bytes.clone();
            damaged[index] = byte;
            assert!(count(&damaged).is_none_or(|(skills, _)| skills <= 1));
        }
    }
}
