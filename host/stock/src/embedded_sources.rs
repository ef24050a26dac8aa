//! The sources that users' drivers are built from.
//!
//! | Folder | Holds |
//! |---|---|
//! | `api`, `kit` | The sources of the crates `race-api` and `race-kit` |
//! | `examples` | The templates of new drivers |
//! | `include`, `pascal` | The C header and the Pascal unit |
//! | `rars` | The headers and the adapter for RARS's robots |

/// The path and the contents of each file. Paths are written with `/` on every system.
static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// The path from `folder` and the contents of each file under it, in order of path.
pub fn under(folder: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    FILES.iter().filter_map(move |(path, bytes)| {
        Some((path.strip_prefix(folder)?.strip_prefix('/')?, *bytes))
    })
}
