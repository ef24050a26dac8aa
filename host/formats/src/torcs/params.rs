//! TORCS's parameters: a tree of named sections that hold numbers and texts.

use crate::FileError;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;
use std::rc::Rc;

pub type Result<T> = std::result::Result<T, FileError>;

/// Where something was written.
#[derive(Clone, Debug)]
pub struct Place {
    pub path: Rc<Path>,
    pub line: usize,
}

impl Place {
    pub fn error(&self, cause: impl Display) -> FileError {
        FileError::at(&self.path, self.line, cause)
    }
}

/// An `attnum` or an `attstr` as written. Numbers are parsed on use, so that a typing error in the
/// scenery does not make a track unusable.
#[derive(Clone, Debug)]
pub struct Value {
    pub name: String,
    pub place: Place,
    pub text: String,
    /// Whether it is an `attnum`.
    pub is_number: bool,
    /// Converts the number to SI units.
    pub factor: f64,
    /// A number's `min` and `max`.
    pub bounds: [Option<String>; 2],
    /// A text's `in`: what may replace it, separated by commas.
    pub choices: String,
}

impl Value {
    /// The number, in SI units.
    pub fn number(&self) -> Result<f64> {
        self.parse(&self.text)
    }

    /// The least and the greatest that may replace the number. The range always includes the number.
    /// A missing bound is the number itself.
    pub fn range(&self) -> Result<[f64; 2]> {
        let [min, max] = self.bounds.each_ref().map(|bound| bound.as_ref().unwrap_or(&self.text));
        let number = self.number()?;
        Ok([self.parse(min)?.min(number), self.parse(max)?.max(number)])
    }

    fn parse(&self, text: &str) -> Result<f64> {
        let text = text.trim();
        let number = match text.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok().map(f64::from),
            None => text.parse().ok(),
        };
        let fits = |number: &f64| (*number as f32).is_finite();
        number.map(|number| number * self.factor).filter(fits).ok_or_else(|| {
            let remedy = if text.contains('&') {
                "entities are not expanded, so write the number itself"
            } else {
                "write a number such as 12.5"
            };
            self.place.error(format_args!("`{}` has `{text:.40}`; {remedy}", self.name))
        })
    }
}

/// A `section`, or the `params` at the root.
#[derive(Clone, Debug)]
pub struct Section {
    pub name: String,
    pub place: Place,
    /// Boxed to save memory: a `BTreeMap` with one entry allocates room for eleven.
    values: BTreeMap<Box<str>, Box<Value>>,
    children: Vec<Section>,
    child_named: BTreeMap<String, usize>,
}

impl Section {
    pub fn new(name: String, place: Place) -> Section {
        let (values, child_named) = (BTreeMap::new(), BTreeMap::new());
        Section { name, place, values, children: Vec::new(), child_named }
    }

    /// Adds a value, unless there is one of its name: the first wins.
    pub fn add_value(&mut self, value: Value) {
        self.values.entry(value.name.as_str().into()).or_insert_with(|| value.into());
    }

    /// Adds a section, whose name must be new here.
    pub fn add_child(&mut self, child: Section) -> Result<()> {
        if let Some(first) = self.child(&child.name) {
            return Err(child.place.error(format_args!(
                "there is already a section `{}` on line {}; rename one of them",
                child.name, first.place.line
            )));
        }
        self.child_named.insert(child.name.clone(), self.children.len());
        self.children.push(child);
        Ok(())
    }

    /// The sections in it, in the order of the file.
    pub fn children(&self) -> &[Section] {
        &self.children
    }

    pub fn child(&self, name: &str) -> Option<&Section> {
        self.child_named.get(name).map(|&index| &self.children[index])
    }

    /// The section at a path such as "Main Track/Pits".
    pub fn section(&self, path: &str) -> Option<&Section> {
        path.split('/').try_fold(self, Section::child)
    }

    /// The value at a path such as "Left Side/width".
    pub fn value(&self, path: &str) -> Option<&Value> {
        let found = match path.rsplit_once('/') {
            Some((section, name)) => self.section(section)?.values.get(name),
            None => self.values.get(path),
        };
        found.map(Box::as_ref)
    }

    /// Every value in it and in its sections, with its path.
    pub fn all_values(&self) -> Vec<(String, &Value)> {
        let mut all: Vec<_> = self.values.values().map(|it| (it.name.clone(), &**it)).collect();
        for child in &self.children {
            // No real name is this long, and a long one would be copied for each value below it.
            let below = |(path, value)| (format!("{:.100}/{path}", child.name), value);
            all.extend(child.all_values().into_iter().map(below));
        }
        all
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        self.value(path).map(|value| value.text.as_str())
    }

    pub fn number(&self, path: &str) -> Result<Option<f64>> {
        self.value(path).map(Value::number).transpose()
    }

    pub fn number_or(&self, path: &str, default: f64) -> Result<f64> {
        Ok(self.number(path)?.unwrap_or(default))
    }

    /// A number above zero, which must be there if it has no default.
    pub fn positive(&self, path: &str, default: Option<f64>) -> Result<f64> {
        let Some(value) = self.value(path) else {
            let lack = || self.place.error(format_args!("`{}` needs a `{path}`", self.name));
            return default.ok_or_else(lack);
        };
        match value.number()? {
            number if number > 0.0 => Ok(number),
            _ => Err(value.place.error(format_args!("`{}` must be above zero", value.name))),
        }
    }
}
