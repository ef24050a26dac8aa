//! Formats in which people keep tracks, and which are not read.

use super::format::root_element;
use crate::FileError;
use std::path::Path;

const NUMPY: &str = "is a NumPy array, which cannot be read; save it with \
    `numpy.savetxt(\"track.csv\", numpy.load(FILE), delimiter=\",\")`. DeepRacer's six columns then \
    load with `--scale 18`";
const TRX: &str = "is a track in RARS's XML format (.trx), which cannot be read; use the .trk file of \
    the same track, or write its segments in TOML";
const ACTIVITY: &str = "is a Garmin activity (FIT or TCX), which cannot be read; export it as GPX";
const KML: &str = "is Google Earth's KML, which cannot be read; convert it to GeoJSON or GPX, as with \
    `ogr2ogr track.geojson FILE`";
const GIS: &str = "is a shapefile, a GeoPackage or OpenStreetMap's data, which cannot be read; export \
    the circuit as GeoJSON";
const SPREADSHEET: &str = "is a spreadsheet, which cannot be read; save it as CSV";

/// Refuses a file that is known by its extension or its start to be in such a format.
pub(super) fn refuse(path: &Path, text: &str) -> Result<(), FileError> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_numpy = text.chars().skip(1).take(5).eq("NUMPY".chars());
    let cause = match (extension.as_str(), root_element(text).as_deref()) {
        _ if is_numpy => NUMPY,
        ("npy" | "npz", _) => NUMPY,
        ("trx", _) | (_, Some("track")) => TRX,
        ("fit" | "tcx", _) | (_, Some("TrainingCenterDatabase")) => ACTIVITY,
        ("kml" | "kmz", _) | (_, Some("kml")) => KML,
        ("shp" | "gpkg" | "osm", _) | (_, Some("osm")) => GIS,
        ("xlsx" | "xls" | "ods", _) => SPREADSHEET,
        _ => return Ok(()),
    };
    Err(FileError::new(path, cause))
}
