//! Writing SVG. Places and sizes are in pixels, from the top left corner.

use race_formats::text::markup_escaped;

/// A picture that is being drawn. Each element covers those before it.
///
/// Titles and texts are escaped. Styles, colours and attributes are written as they are, so they must
/// not come from a user.
pub struct Svg {
    source: String,
}

impl Svg {
    /// Starts a picture with a style sheet and the colour of its background.
    pub fn new([width, height]: [f64; 2], title: &str, style: &str, background: &str) -> Svg {
        let title = markup_escaped(title);
        let source = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<title>{title}</title>
<style>{style}</style>
<rect width="100%" height="100%" fill="{background}"/>
"#
        );
        Svg { source }
    }

    /// Text whose baseline goes through a point.
    pub fn text(&mut self, attributes: &str, at: [f64; 2], text: &str) {
        let ([x, y], text) = (at.map(rounded), markup_escaped(text));
        let space = if attributes.is_empty() { "" } else { " " };
        self.element(&format!(r#"<text x="{x}" y="{y}"{space}{attributes}>{text}</text>"#));
    }

    /// Straight lines through points.
    pub fn path(&mut self, attributes: &str, points: impl IntoIterator<Item = [f64; 2]>) {
        let points: Vec<_> = points.into_iter().map(|[x, y]| format!("{x:.1} {y:.1}")).collect();
        self.element(&format!(r#"<path {attributes} d="M{}"/>"#, points.join(" ")));
    }

    /// A filled rectangle, from its top left corner.
    pub fn rectangle(&mut self, colour: &str, corner: [f64; 2], size: [f64; 2]) {
        let ([x, y], [width, height]) = (corner.map(rounded), size.map(rounded));
        self.element(&format!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>"#
        ));
    }

    /// A filled circle.
    pub fn circle(&mut self, colour: &str, centre: [f64; 2], radius: f64) {
        let [x, y] = centre.map(rounded);
        self.element(&format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}"/>"#));
    }

    /// Any other element, as markup.
    pub fn element(&mut self, markup: &str) {
        self.source.extend([markup, "\n"]);
    }

    /// The text of the file.
    pub fn finish(self) -> String {
        self.source + "</svg>\n"
    }
}

/// To a tenth of a pixel.
fn rounded(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0
}
