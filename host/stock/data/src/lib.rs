//! The files of the stock tracks and cars, embedded so that an installed `race` needs no checkout.
//!
//! This is a crate apart from `race-stock`, so that the readers of tracks and cars do not wait for
//! the stock drivers to compile.
#![forbid(unsafe_code)]

macro_rules! files {
    ($folder:literal: $($constant:ident = $file_name:literal,)*) => {$(
        #[doc = concat!("The text of `", $folder, "/", $file_name, "`.")]
        pub const $constant: &str =
            include_str!(concat!("../", env!("STOCK_ROOT"), "/", $folder, "/", $file_name));
    )*};
}

/// The stock tracks.
pub mod tracks {
    files! {
        "tracks":
        EIGHT = "eight.trk",
        FORK = "fork.toml",
        HARBOUR = "harbour.trk",
        HILLS = "hills.toml",
        MOORLAND = "moorland.trk",
        OVAL = "oval.trk",
        PADDOCK = "paddock.trk",
        RIBBON = "ribbon.trk",
        SLALOM = "slalom.toml",
        SPEED = "speed.trk",
        SPEEDWAY = "speedway.trk",
        SWITCHBACK = "switchback.trk",
        TRACK = "track.trk",
    }
}

/// The stock cars that have a file.
pub mod cars {
    files! {
        "cars":
        FORMULA = "formula.toml",
        GT = "gt.toml",
        HATCH = "hatch.toml",
        PROTOTYPE = "prototype.toml",
    }
}
