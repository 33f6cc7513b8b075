//! The example, with `LibreOffice`.

use std::fs;
use std::process::Command;

/// Runs it on a file, and checks that the model sees the first page. Gives all that it printed.
fn checked(name: &str, extension: &str, content: &str) -> String {
    let (folder, file) = (tempfile::tempdir().unwrap(), format!("{name}.{extension}"));
    fs::write(folder.path().join(&file), content).unwrap();
    let output =
        Command::new(env!("CARGO_BIN_EXE_documents")).arg(file).current_dir(&folder).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    assert!(printed.contains("The model sees an image/png"), "{printed}");
    assert!(fs::read(folder.path().join(format!("outputs/{name}.pdf"))).unwrap().starts_with(b"%PDF"));
    printed
}

#[test]
#[ignore = "needs bubblewrap, LibreOffice and Poppler"]
fn a_sheet_is_recalculated() {
    let printed = checked("my costs", "csv", "tea,19\ncake,23\ntotal,=SUM(B1:B2)\n");
    assert!(printed.contains("\ntotal,42\n") && printed.contains("`outputs/my costs.xlsx`"), "{printed}");
}

#[test]
#[ignore = "needs bubblewrap, LibreOffice and Poppler"]
fn a_document_becomes_a_pdf_and_a_picture() {
    let printed = checked("letter", "rtf", r"{\rtf1 Dear {\b reader},}");
    assert!(printed.contains("files made: `outputs/letter.pdf`, `outputs/letter.png`"), "{printed}");
}
