//! Users' text: decoding it, suggesting a name for a misspelt one, and showing it safely.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The text in `bytes` with `\n` for every line end. A byte order mark decides the encoding. Without
/// one it is Unicode, or else Windows's, as in the files of RARS's day. A Ctrl-Z ends it, as under DOS.
pub fn decode(bytes: &[u8]) -> String {
    let unmarked = match bytes {
        [1..=255, 0, _, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    let (text, ..) = unmarked.decode(bytes);
    let text = text.trim_start_matches('\u{feff}').split('\x1a').next().unwrap_or_default();
    let mut clean = text.replace("\r\r\n", "\n");
    for line_end in ["\r\n", "\r"].into_iter().filter(|_| text.contains('\r')) {
        clean = clean.replace(line_end, "\n");
    }
    clean
}

/// The line, from 1, on which the byte at `offset` is.
pub fn line_of(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// A number with commas between its thousands.
pub fn grouped(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `text` with every character that could control a terminal or reorder a line written as an escape.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control()
            || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// `text` as HTML, XML or SVG shows it, in an element or a quoted attribute.
pub fn markup_escaped(text: &str) -> String {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&#39;")];
    entities.iter().fold(printable(text), |text, (sign, entity)| text.replace(sign, entity))
}

/// `text` for a cell of a CSV file, marked so that no spreadsheet takes it for a formula.
pub fn spreadsheet_cell(text: &str) -> String {
    let mark = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{mark}{}", printable(text))
}

/// The one of `names` that `word` is most likely a misspelling of, if any is close.
pub fn nearest<S: AsRef<str>>(word: &str, names: impl IntoIterator<Item = S>) -> Option<S> {
    let word: String = word.chars().take(100).collect::<String>().to_lowercase();
    let likeness = |name: &S| strsim::jaro_winkler(&word, &name.as_ref().to_lowercase());
    // The measure finds a name of a letter or two in almost any long word.
    let is_long_enough = |name: &S| 3 * name.as_ref().len() >= word.len();
    let scored = names.into_iter().filter(is_long_enough).map(|name| (likeness(&name), name));
    scored
        .filter(|(score, _)| *score > 0.7)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, name)| name)
}

/// "; did you mean `name`?" with the nearest of `names`, or nothing if none is close.
pub fn suggestion<S: AsRef<str>>(word: &str, names: impl IntoIterator<Item = S>) -> String {
    nearest(word, names)
        .map(|name| format!("; did you mean `{}`?", name.as_ref()))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let utf16 =
            |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
        let forms: [Vec<u8>; 6] = [
            "4 é\r\n2\r\n\x1ajunk".into(),
            "\u{feff}4 é\r2\r".into(),
            b"4 \xe9\n2\n".into(),
            utf16("\u{feff}4 é\r\n2\r\n", u16::to_le_bytes),
            utf16("\u{feff}4 é\n2\n", u16::to_be_bytes),
            utf16("4 é\n2\n", u16::to_le_bytes),
        ];
        for form in forms {
            assert_eq!(decode(&form), "4 é\n2\n");
        }
        assert_eq!(decode(b"Jo\x92s"), "Jo’s");
    }

    #[test]
    fn text_stays_text() {
        assert_eq!(printable("a\x1b[2J\n\u{202e}é"), "a\\u{1b}[2J\\n\\u{202e}é");
        assert_eq!(markup_escaped("<a b='&'>"), "&lt;a b=&#39;&amp;&#39;&gt;");
        assert_eq!(spreadsheet_cell("=1+1"), "'=1+1");
    }

    #[test]
    fn only_a_close_name_is_suggested() {
        assert_eq!(nearest("Shrapy", ["ace", "sharpy", "rookie"]), Some("sharpy"));
        assert_eq!(nearest("corkscrew", ["o"]), None);
        assert_eq!(nearest("zzz", ["ace", "sharpy"]), None);
    }
}
