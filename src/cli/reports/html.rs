//! The frame of every HTML page. A page is one file, and its security policy lets it fetch nothing.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::game_core::{Explanation, Picture};

/// A whole page. `style` follows the styles that all pages share. Without a `script`, the page may run none.
pub fn document(title: &str, style: &'static str, script: Option<&'static str>, body: Markup) -> String {
    let scripts = if script.is_some() { "; script-src 'unsafe-inline'" } else { "" };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content={ "default-src 'none'; style-src 'unsafe-inline'" (scripts) };
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("html.css"))) (PreEscaped(style)) }
            }
            body {
                (body)
                @if let Some(script) = script { script { (PreEscaped(script)) } }
            }
        }
    };
    page.into_string() + "\n"
}

/// The page of an explanation.
pub fn explanation(heading: &str, explanation: &dyn Explanation) -> String {
    let Picture { style, body, script } = explanation.picture();
    document(heading, style, script, html! { article { h1 { (heading) } (body) } })
}
