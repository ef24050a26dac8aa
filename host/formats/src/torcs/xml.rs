//! Reading a parameter file. The document type is skipped, so no entity is ever opened or expanded.

use super::params::{Place, Result, Section, Value};
use super::units;
use crate::{FileError, file};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use std::path::Path;

/// The deepest that sections may nest; TORCS's own files reach 6.
const MAX_DEPTH: usize = 32;
/// The most elements in a file; TORCS's own have a few thousand.
const MAX_ELEMENTS: usize = 200_000;
/// The most attributes of an element; TORCS knows 6.
const MAX_ATTRIBUTES: usize = 32;
/// The most warnings about one file.
const MAX_WARNINGS: usize = 20;
/// The entities that every track names: the surfaces are built in, and the objects are scenery.
const STOCK_ENTITIES: [&str; 2] = ["default-surfaces", "default-objects"];

/// What is odd about a file, but does not keep it from being used.
#[derive(Default)]
pub struct Warnings(pub Vec<FileError>);

impl Warnings {
    /// Notes a warning, unless its cause has been noted or there are too many.
    pub fn add(&mut self, warning: FileError) {
        if self.0.len() < MAX_WARNINGS && self.0.iter().all(|old| old.cause != warning.cause) {
            self.0.push(warning);
        }
    }

    /// What was read, or else the default with a warning. It is for values that only some races use.
    pub fn or<T>(&mut self, read: Result<T>, default: T) -> T {
        read.unwrap_or_else(|fault| {
            self.add(FileError { cause: format!("{}; the default is used", fault.cause), ..fault });
            default
        })
    }
}

/// The root section of a parameter file.
pub fn read(path: &Path, warnings: &mut Warnings) -> Result<Section> {
    parse(path, &file::read_text(path)?, warnings)
}

fn parse(path: &Path, text: &str, warnings: &mut Warnings) -> Result<Section> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut lines = Lines { text, counted: 0, place: Place { path: path.into(), line: 1 } };
    let (mut open, mut elements) = (Vec::<Section>::new(), 0);
    loop {
        let place = lines.place_at(reader.buffer_position());
        let event = reader.read_event().map_err(|error| {
            lines.place_at(reader.error_position()).error(format_args!("bad XML: {error}"))
        })?;
        match event {
            Event::Start(_) if elements == MAX_ELEMENTS => {
                return Err(place.error("the file has over 200,000 elements, the limit"));
            }
            Event::Start(tag) => {
                elements += 1;
                begin(&Element::new(&tag, place)?, &mut open, warnings)?
            }
            Event::End(tag) if matches!(tag.name().as_ref(), b"section" | b"params") => {
                match (open.pop(), open.last_mut()) {
                    (Some(child), Some(parent)) => parent.add_child(child)?,
                    (Some(root), None) => return Ok(root),
                    (None, _) => return Err(not_parameters(&place)),
                }
            }
            Event::GeneralRef(entity) => {
                let name = String::from_utf8_lossy(&entity);
                if !STOCK_ENTITIES.contains(&&*name) {
                    warnings.add(place.error(format_args!(
                        "the entity `&{name:.40};` is left out; paste what it stands for in its place"
                    )));
                }
            }
            Event::Eof => return Err(unfinished(open.last(), &place)),
            _ => {}
        }
    }
}

/// Opens a section, or adds a value to the innermost one.
fn begin(element: &Element, open: &mut Vec<Section>, warnings: &mut Warnings) -> Result<()> {
    let place = &element.place;
    let too_deep = open.len() > MAX_DEPTH;
    match (element.tag.as_str(), open.last_mut()) {
        ("params", None) => open.push(Section::new("params".into(), place.clone())),
        (_, None) => return Err(not_parameters(place)),
        ("section", _) if too_deep => {
            return Err(place.error(format_args!("sections may nest {MAX_DEPTH} deep at most")));
        }
        ("section", _) => open.push(Section::new(element.required("name")?, place.clone())),
        ("attnum" | "attstr", Some(section)) => section.add_value(element.value(warnings)?),
        (tag, _) => {
            return Err(place
                .error(format_args!("`<{tag:.40}>` is none of `section`, `attnum` and `attstr`")));
        }
    }
    Ok(())
}

fn not_parameters(place: &Place) -> FileError {
    place.error("this is no TORCS file: it must hold a `<params>` element")
}

fn unfinished(innermost: Option<&Section>, end: &Place) -> FileError {
    let Some(Section { name, place, .. }) = innermost else { return not_parameters(end) };
    place.error(format_args!("the file ends before `{name}` is closed; is it cut short?"))
}

/// Where a number such as `350.0.0`, a typing error in some of TORCS's own cars, should have ended.
fn second_point(text: &str) -> Option<usize> {
    let (end, _) = text.match_indices('.').nth(1)?;
    text[..end].trim().parse::<f64>().is_ok().then_some(end)
}

/// Counts lines as the reader moves on.
struct Lines<'a> {
    text: &'a str,
    counted: usize,
    place: Place,
}

impl Lines<'_> {
    fn place_at(&mut self, offset: u64) -> Place {
        let offset = (offset as usize).clamp(self.counted, self.text.len());
        let passed = &self.text.as_bytes()[self.counted..offset];
        self.place.line += passed.iter().filter(|&&byte| byte == b'\n').count();
        self.counted = offset;
        self.place.clone()
    }
}

/// An opening tag.
struct Element {
    tag: String,
    attributes: Vec<(String, String)>,
    place: Place,
}

impl Element {
    fn new(tag: &BytesStart, place: Place) -> Result<Element> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut attributes = Vec::new();
        for attribute in tag.attributes() {
            let attribute =
                attribute.map_err(|error| place.error(format_args!("bad XML: {error}")))?;
            if attributes.len() == MAX_ATTRIBUTES {
                let cause = format!("an element may have {MAX_ATTRIBUTES} attributes at most");
                return Err(place.error(cause));
            }
            let raw = text(&attribute.value);
            let value = unescape(&raw).map(String::from).unwrap_or(raw);
            attributes.push((text(attribute.key.as_ref()), value));
        }
        Ok(Element { tag: text(tag.name().as_ref()), attributes, place })
    }

    fn get(&self, key: &str) -> Option<String> {
        self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| value.clone())
    }

    fn required(&self, key: &str) -> Result<String> {
        let lack = || self.place.error(format_args!("`<{}>` needs a `{key}`", self.tag));
        self.get(key).ok_or_else(lack)
    }

    fn value(&self, warnings: &mut Warnings) -> Result<Value> {
        let unit = self.get("unit").unwrap_or_default();
        let factor = units::factor(&unit).unwrap_or_else(|| {
            let cause = format!("the unit `{unit:.40}` is unknown; as in TORCS, it is taken as SI");
            warnings.add(self.place.error(cause));
            1.0
        });
        let name = self.required("name")?;
        let mut corrected = |mut text: String| {
            if let Some(end) = second_point(&text).filter(|_| self.tag == "attnum") {
                warnings.add(self.place.error(format_args!(
                    "`{name}` has `{text:.40}`; as in TORCS, it is read as {:.40}",
                    &text[..end]
                )));
                text.truncate(end);
            }
            text
        };
        Ok(Value {
            text: corrected(self.required("val")?),
            bounds: ["min", "max"].map(|bound| self.get(bound).map(&mut corrected)),
            is_number: self.tag == "attnum",
            name,
            place: self.place.clone(),
            factor,
            choices: self.get("in").unwrap_or_default(),
        })
    }
}
