//! The sources to embed.

use crate::checkout::Checkout;
use std::path::PathBuf;

/// The name of each embedded folder, and where it is in the checkout.
const FOLDERS: [(&str, &str); 6] = [
    ("api", "driver-api/src"),
    ("examples", "drivers/examples"),
    ("include", "driver-api/include"),
    ("kit", "drivers/kit/src"),
    ("pascal", "driver-api/pascal"),
    ("rars", "driver-api/rars"),
];

/// The embedded path and the real path of each file.
pub fn list(checkout: &Checkout) -> Vec<(String, PathBuf)> {
    let mut files = Vec::new();
    for (name, folder) in FOLDERS {
        for file in checkout.files(folder) {
            files.push((format!("{name}/{file}"), checkout.root.join(folder).join(file)));
        }
    }
    files
}
