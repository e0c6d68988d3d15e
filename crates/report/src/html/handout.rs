//! The scenario sheet: as a figure of the report, and as a page of its own to print.

use askama::Template;
use watchsim_lab::{Handout, SHEET};

use super::figure::{Figure, markup};
use super::table_svg;

pub(super) const STYLE: &str = include_str!("assets/handout.css");

#[derive(Template)]
#[template(path = "handout.html")]
struct Article<'a> {
    handout: &'a Handout,
    /// As an image, so that its styles keep to itself.
    map: Option<String>,
}

#[derive(Template)]
#[template(path = "sheet.html")]
struct Sheet<'a> {
    article: Article<'a>,
}

impl<'a> Article<'a> {
    fn of(handout: &'a Handout) -> Self {
        let address = |svg: String| format!("data:image/svg+xml,{}", svg.replace('%', "%25").replace('#', "%23"));
        Self { handout, map: table_svg(&handout.title, &handout.start, &[]).map(address) }
    }
}

pub(super) fn figure(handout: &Handout) -> Figure {
    let note = format!("To print it alone, open {SHEET} in this folder.");
    Figure::new("The scenario sheet", &Article::of(handout)).note(note).wide()
}

pub(crate) fn page(handout: &Handout) -> String {
    markup(&Sheet { article: Article::of(handout) })
}
