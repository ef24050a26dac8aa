//! The lines of a GeoJSON file.

use super::map::Part;
use crate::FileError;
use geojson::{Feature, GeoJson, Geometry, GeometryValue, Position};
use std::path::Path;

/// The most values in a file, by its commas and brackets. The whole of it is held in memory.
const MAX_VALUES: usize = 2_000_000;

/// Its lines and the rings of its polygons. If it has none, its single points are one line.
pub(super) fn read(path: &Path, text: &str) -> Result<Vec<Part>, FileError> {
    if text.bytes().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count() > MAX_VALUES {
        let cause = "the file has over 2,000,000 values, the limit; save the circuit alone";
        return Err(FileError::new(path, cause));
    }
    let file = serde_json::from_str(text).map_err(|error| {
        let cause = FileError::new(
            path,
            format_args!("this is not valid GeoJSON: {:.200}", error.to_string()),
        );
        FileError { line: Some(error.line()).filter(|line| *line > 0), ..cause }
    })?;
    let mut shapes = Shapes::default();
    match &file {
        GeoJson::Geometry(geometry) => shapes.add(geometry, None),
        GeoJson::Feature(feature) => shapes.add_feature(feature),
        GeoJson::FeatureCollection(all) => {
            all.features.iter().for_each(|it| shapes.add_feature(it))
        }
    }
    if shapes.lines.is_empty() {
        shapes.lines.push((None, shapes.points));
    }
    let part = |(name, positions): (Option<&str>, Vec<&Position>)| {
        if positions.iter().any(|position| position.len() < 2) {
            return Err(FileError::new(path, "every position needs a longitude and a latitude"));
        }
        let places = positions.iter().map(|it| ([it[0], it[1]], it.as_slice().get(2).copied()));
        Ok(Part::new(name, places))
    };
    shapes.lines.into_iter().map(part).collect()
}

#[derive(Default)]
struct Shapes<'a> {
    /// Each with its name.
    lines: Vec<(Option<&'a str>, Vec<&'a Position>)>,
    points: Vec<&'a Position>,
}

impl<'a> Shapes<'a> {
    fn add_feature(&mut self, feature: &'a Feature) {
        let keys = ["name", "Name", "NAME", "id"];
        let name = keys.into_iter().find_map(|key| feature.property(key)?.as_str());
        feature.geometry.iter().for_each(|geometry| self.add(geometry, name));
    }

    fn add(&mut self, geometry: &'a Geometry, name: Option<&'a str>) {
        let named = |line: &'a Vec<Position>| (name, line.iter().collect());
        match &geometry.value {
            GeometryValue::Point { coordinates } => self.points.push(coordinates),
            GeometryValue::MultiPoint { coordinates } => self.points.extend(coordinates),
            GeometryValue::LineString { coordinates } => self.lines.push(named(coordinates)),
            GeometryValue::MultiLineString { coordinates }
            | GeometryValue::Polygon { coordinates } => {
                self.lines.extend(coordinates.iter().map(named))
            }
            GeometryValue::MultiPolygon { coordinates } => {
                self.lines.extend(coordinates.iter().flatten().map(named));
            }
            GeometryValue::GeometryCollection { geometries } => {
                geometries.iter().for_each(|geometry| self.add(geometry, name));
            }
        }
    }
}
