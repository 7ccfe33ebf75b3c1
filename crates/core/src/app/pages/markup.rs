//! Markdown as a tree of known elements. A skill's own HTML stays text, and no image is loaded.

use crate::base::language::msg;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};
use serde::Serialize;
use ts_rs::TS;

const SIZE_LIMIT: usize = 256 << 10;
const DEPTH_LIMIT: usize = 24;

#[derive(Debug, Serialize, TS)]
#[serde(untagged)]
pub enum Markup {
    Text(String),
    Element(Element),
}

#[derive(Debug, Serialize, TS)]
pub struct Element {
    pub tag: &'static str,
    /// A link's or an image's address, or a numbered list's first number.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub about: Option<String>,
    pub children: Vec<Markup>,
}

fn element(tag: &'static str, children: Vec<Markup>) -> Element {
    Element {
        tag,
        about: None,
        children,
    }
}

pub fn render(markdown: &str, language: crate::base::language::Language) -> Vec<Markup> {
    let markdown = &*crate::base::secrets::mask(markdown);
    let shown = &markdown[..markdown.floor_char_boundary(SIZE_LIMIT)];
    let mut open = vec![element("", Vec::new())];
    let mut too_deep = 0;
    for event in Parser::new_ext(
        shown,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS,
    ) {
        let done = match event {
            Event::Start(_) if open.len() > DEPTH_LIMIT => {
                too_deep += 1;
                continue;
            }
            Event::End(_) if too_deep > 0 => {
                too_deep -= 1;
                continue;
            }
            Event::Start(tag) => {
                let in_head = open.last().is_some_and(|parent| parent.tag == "thead");
                open.push(start(tag, in_head));
                continue;
            }
            Event::End(_) => match open.pop() {
                Some(head) if head.tag == "thead" => Markup::Element(element("tr", head.children)),
                Some(done) => Markup::Element(done),
                None => break,
            },
            Event::Code(code) => Markup::Element(element("code", vec![Markup::Text(code.into_string())])),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => Markup::Text(text.into_string()),
            Event::SoftBreak => Markup::Text("\n".into()),
            Event::HardBreak => Markup::Element(element("br", Vec::new())),
            Event::Rule => Markup::Element(element("hr", Vec::new())),
            Event::TaskListMarker(ticked) => Markup::Text(if ticked { "☑ " } else { "☐ " }.into()),
            _ => continue,
        };
        if let Some(parent) = open.last_mut() {
            parent.children.push(done);
        }
    }
    let mut page = open.pop().map(|top| top.children).unwrap_or_default();
    if shown.len() < markdown.len() {
        page.push(Markup::Element(element(
            "em",
            vec![Markup::Text(
                msg!("The rest is too long to show here. The editor has all of it.").to(language),
            )],
        )));
    }
    page
}

fn start(tag: Tag, in_head: bool) -> Element {
    let (tag, about) = match tag {
        Tag::Paragraph => ("p", None),
        // The pane's own title is the page's first heading.
        Tag::Heading {
            level: HeadingLevel::H1,
            ..
        } => ("h2", None),
        Tag::Heading {
            level: HeadingLevel::H2,
            ..
        } => ("h3", None),
        Tag::Heading { .. } => ("h4", None),
        Tag::BlockQuote(_) => ("blockquote", None),
        Tag::CodeBlock(_) | Tag::HtmlBlock => ("pre", None),
        Tag::List(Some(first)) => ("ol", Some(first.to_string())),
        Tag::List(None) => ("ul", None),
        Tag::Item => ("li", None),
        Tag::Table(_) => ("table", None),
        Tag::TableHead => ("thead", None),
        Tag::TableRow => ("tr", None),
        Tag::TableCell => (if in_head { "th" } else { "td" }, None),
        Tag::Emphasis => ("em", None),
        Tag::Strong => ("strong", None),
        Tag::Strikethrough => ("del", None),
        Tag::Link { dest_url, .. } => ("a", Some(dest_url.into_string())),
        Tag::Image { dest_url, .. } => ("img", Some(dest_url.into_string())),
        _ => ("span", None),
    };
    Element {
        tag,
        about,
        children: Vec::new(),
    }
}
