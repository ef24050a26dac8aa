//! The parts that pages are made of. An argument is text, and is escaped, unless it is called markup.

use race_formats::text::markup_escaped as escaped;
use std::fmt::{Display, Write};

pub(super) const STYLE: &str = include_str!("site.css");
pub(super) const STYLE_FILE: &str = "site.css";
/// What a page of ours is known by.
pub(super) const GENERATOR: &str = r#"<meta name="generator" content="race">"#;

/// A title with a word of more characters is set in smaller type.
const LONG_WORD: usize = 16;
/// A table of more rows scrolls by itself, so that what follows it stays within reach.
const TALL_ROWS: usize = 48;
const SHOWN_FAILURES: usize = 4;

/// Where a page has its style sheet.
pub enum Style {
    Linked,
    /// Within it, for a page that may be sent alone.
    Embedded,
}

/// The top of a page.
pub struct Head<'a> {
    pub title: &'a str,
    /// The name of the season.
    pub site: &'a str,
    pub summary: &'a str,
    /// The markup of links to the pages above it, and to the main ones.
    pub trail: Vec<String>,
    pub tabs: Vec<String>,
    pub style: Style,
}

pub fn document(head: &Head, body_markup: &str) -> String {
    let (title, summary) = (escaped(head.title), escaped(head.summary));
    let site =
        if head.site == head.title { "".into() } else { format!(" · {}", escaped(head.site)) };
    let style = match head.style {
        Style::Linked => format!(r#"<link rel="stylesheet" href="{STYLE_FILE}">"#),
        Style::Embedded => format!("<style>\n{STYLE}</style>"),
    };
    let is_long = head.title.split(' ').any(|word| word.chars().count() > LONG_WORD);
    let class = if is_long { r#" class="long""# } else { "" };
    let (trail, tabs) = (head.trail.join("<i>›</i>"), head.tabs.concat());
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
{GENERATOR}
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}{site}</title>
<link rel="icon" href="data:,">
{style}
<header>
<nav class="trail">{trail}</nav>
<h1{class}>{title}</h1>
<p>{summary}</p>
<nav class="tabs">{tabs}</nav>
</header>
<main>
{body_markup}</main>
"#
    )
}

pub fn link(address: &str, text: &str) -> String {
    format!(r#"<a href="{}">{}</a>"#, escaped(address), escaped(text))
}

/// A link among the tabs of a page.
pub fn tab(address: &str, text: &str, is_current: bool) -> String {
    let current = if is_current { r#" aria-current="true""# } else { "" };
    format!(r#"<a href="{}"{current}>{}</a>"#, escaped(address), escaped(text))
}

pub fn span(text: &str) -> String {
    format!("<span>{}</span>", escaped(text))
}

/// A link for a name of any length, which is cut short if it has a word that does not fit.
pub fn name_link(address: &str, name: &str) -> String {
    format!(r#"<a class="name" href="{}">{}</a>"#, escaped(address), escaped(name))
}

pub fn button(address: &str, text: &str) -> String {
    format!(r#"<a class="button" href="{}">{}</a>"#, escaped(address), escaped(text))
}

/// The heading of a section that `#id` leads to.
pub fn heading(id: &str, text: &str) -> String {
    format!("<h2 id=\"{id}\">{}</h2>\n", escaped(text))
}

pub fn subheading(text: &str) -> String {
    format!("<h3>{}</h3>\n", escaped(text))
}

/// A paragraph in small type.
pub fn note(text: &str) -> String {
    format!("<p class=\"note\">{}</p>\n", escaped(text))
}

/// A paragraph that stands out, after markup that says whom it is about. A path in it may wrap.
pub fn notice(subject_markup: &str, text: &str) -> String {
    let text = escaped(text).replace('/', "/<wbr>");
    format!("<p class=\"notice\"><b>{subject_markup}:</b> {text}</p>\n")
}

/// The markup of notices about failures, which start hidden if they are many.
pub fn failures(notices: &[String]) -> String {
    match notices.len() {
        ..=SHOWN_FAILURES => notices.concat(),
        count => folded(&format!("{count} problems"), false, &notices.concat()),
    }
}

/// Markup that can be shown and hidden.
pub fn folded(summary: &str, is_open: bool, markup: &str) -> String {
    let (open, summary) = (if is_open { " open" } else { "" }, escaped(summary));
    format!("<details{open}><summary>{summary}</summary>\n{markup}</details>\n")
}

/// A row of figures, each with its label and its markup.
pub fn figures<'a>(figures: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let figure =
        |(label, markup)| format!("<div><dt>{}</dt><dd>{markup}</dd></div>", escaped(label));
    format!("<dl class=\"figures\">{}</dl>\n", figures.into_iter().map(figure).collect::<String>())
}

/// Links to the first and last of some pages, and to those near the `current` one, from 0.
pub fn pager(current: usize, pages: usize, address: impl Fn(usize) -> String) -> String {
    if pages < 2 {
        return String::new();
    }
    let near = current.saturating_sub(3).max(1)..(current + 4).min(pages - 1);
    let (mut markup, mut next) = (String::new(), 0);
    for page in [0].into_iter().chain(near).chain([pages - 1]) {
        markup += if page > next { "<span>…</span>" } else { "" };
        let number = (page + 1).to_string();
        markup += &if page == current { strong(number) } else { button(&address(page), &number) };
        next = page + 1;
    }
    format!("<nav class=\"buttons\"><span>Page</span>{markup}</nav>\n")
}

pub fn strong(markup: impl Display) -> String {
    format!("<b>{markup}</b>")
}

/// A place from 1, which for the first three has the colour of its medal.
pub fn place(place: usize) -> String {
    if place <= 3 { format!("<b class=\"p{place}\">{place}</b>") } else { place.to_string() }
}

/// A count for a table, in which 0 is an empty cell.
pub fn count(count: u32) -> String {
    if count == 0 { String::new() } else { count.to_string() }
}

/// A table of markup. A heading that starts with `<<` is over words, and any other over figures. A
/// column whose cells are all empty is left out.
pub fn table<R: AsRef<[String]>>(
    headings_markup: &[impl AsRef<str>],
    rows: impl IntoIterator<Item = R>,
) -> String {
    let rows: Vec<R> = rows.into_iter().collect();
    if rows.is_empty() {
        return String::new();
    }
    let is_used = |&column: &usize| rows.iter().any(|row| !row.as_ref()[column].is_empty());
    let column = |index: usize| match headings_markup[index].as_ref().strip_prefix("<<") {
        Some(heading) => (index, heading, r#" class="words""#),
        None => (index, headings_markup[index].as_ref(), ""),
    };
    let columns: Vec<_> = (0..headings_markup.len()).filter(is_used).map(column).collect();
    let tall = if rows.len() > TALL_ROWS { " tall" } else { "" };
    let mut markup = format!("<div class=\"table{tall}\" tabindex=\"0\"><table>\n<thead><tr>");
    for (_, heading, class) in &columns {
        _ = write!(markup, "<th{class}>{heading}");
    }
    markup += "\n<tbody>";
    for row in &rows {
        markup += "\n<tr>";
        for &(index, _, class) in &columns {
            markup.extend(["<td", class, ">", &row.as_ref()[index]]);
        }
    }
    markup + "\n</table></div>\n"
}
