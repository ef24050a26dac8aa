//! Built by `fuzz/run`, this is libFuzzer's target for the reader named in `READER`. Built plainly,
//! it writes each reader's samples into a folder of the reader's name, within the folder given.
#![cfg_attr(fuzzing, no_main)]

use race_fuzz::READERS;

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    static SCRATCH: std::sync::LazyLock<race_fuzz::Scratch> =
        std::sync::LazyLock::new(Default::default);
    let name = std::env::var("READER").expect("READER names a reader");
    let reader = READERS.iter().find(|reader| reader.name == name).expect("READER names a reader");
    (reader.feed)(bytes, &SCRATCH);
});

#[cfg(not(fuzzing))]
fn main() -> std::io::Result<()> {
    let root = std::env::args_os().nth(1).ok_or(std::io::Error::other("name a folder"))?;
    for reader in READERS {
        let folder = std::path::Path::new(&root).join(reader.name);
        std::fs::create_dir_all(&folder)?;
        for (number, sample) in (reader.samples)().iter().enumerate() {
            std::fs::write(folder.join(format!("sample-{number}")), sample)?;
        }
    }
    Ok(())
}
