//! Users' text: as they save it, as they misspell it, and as it may safely be shown.

/// The text in `bytes` with `\n` for every line end. The encoding is UTF-8 or UTF-16, with or
/// without a byte order mark, or failing those Latin-1. A Ctrl-Z ends it, as under DOS.
pub fn decode(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, _, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, ..] => utf16(u16::from_be_bytes),
        _ => {
            let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
            let latin1 = |_| bytes.iter().copied().map(char::from).collect();
            str::from_utf8(bytes).map_or_else(latin1, String::from)
        }
    };
    let text = text.trim_start_matches('\u{feff}').split('\x1a').next().unwrap_or_default();
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// The line, from 1, on which the byte at `offset` stands.
pub fn line_of(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// `text` with every character that could steer a terminal or reorder a line written as an escape.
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
    let scored = names.into_iter().map(|name| (likeness(&name), name));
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
        assert_eq!(nearest("zzz", ["ace", "sharpy"]), None);
    }
}
