//! HTML in which users' text stays text.
//!
//! The page is built from [`Html`] values, and [`html!`] makes them from literal templates. It escapes every value
//! that is not already `Html`, so a caller has nothing to remember but quotes around an attribute's value.

use std::{
    fmt::{self, Display, Formatter, Write},
    ops::AddAssign,
};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{
    report::{audit::wording, inert},
    text::{phrasing::thousands, secrets},
};

/// Like `format!` with named values: `html!("<a title=\"{title}\">{name}</a>", title, name = skill.name)`.
macro_rules! html {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($template:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        // Through `concat!`, a template cannot capture a variable, which would go in unescaped.
        $crate::report::audit::html::markup::Html::from_template(format_args!(
            concat!($template)
            $(, $name = $crate::report::audit::html::markup::Escaped(&html!(@value $name $($value)?)))*
        ))
    };
}
pub(super) use html;

#[derive(Clone, Default)]
pub struct Html(String);

impl Html {
    /// Only for [`html!`].
    pub fn from_template(filled: fmt::Arguments<'_>) -> Self {
        Self(fmt::format(filled))
    }

    /// Our own style sheet or script.
    pub fn bundled(source: &'static str) -> Self {
        Self(source.to_owned())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn into_string(self) -> String {
        self.0
    }
}

impl AddAssign for Html {
    fn add_assign(&mut self, more: Self) {
        self.0 += &more.0;
    }
}

impl FromIterator<Html> for Html {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        Self(parts.into_iter().map(|part| part.0).collect())
    }
}

/// What a template can be filled with.
pub trait Fillable {
    fn write(&self, out: &mut Formatter<'_>) -> fmt::Result;
}

/// Only for [`html!`].
pub struct Escaped<'a>(pub &'a dyn Fillable);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.0.write(out)
    }
}

impl Fillable for Html {
    fn write(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// Safe between tags and in a quoted attribute.
impl Fillable for str {
    fn write(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let masked = secrets::mask(self).replace(['\n', '\r'], " ");
        for c in inert::line(&masked).chars() {
            match c {
                '&' => out.write_str("&amp;"),
                '<' => out.write_str("&lt;"),
                '>' => out.write_str("&gt;"),
                '"' => out.write_str("&quot;"),
                '\'' => out.write_str("&#39;"),
                c => out.write_char(c),
            }?;
        }
        Ok(())
    }
}

impl Fillable for String {
    fn write(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.as_str().write(out)
    }
}

/// A count, as people read it: 1,988.
impl Fillable for usize {
    fn write(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&thousands(*self))
    }
}

impl<T: Fillable> Fillable for Option<T> {
    fn write(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.as_ref().map_or(Ok(()), |content| content.write(out))
    }
}

impl<T: Fillable + ?Sized> Fillable for &T {
    fn write(&self, out: &mut Formatter<'_>) -> fmt::Result {
        (**self).write(out)
    }
}

/// A finding's words, with what stands in backticks as code.
pub fn message(message: &str) -> Html {
    let mut rendered = Html::default();
    for (piece, is_code) in wording::pieces(message) {
        rendered += if is_code {
            html!("<code>{piece}</code>", piece)
        } else {
            html!("{piece}", piece)
        };
    }
    rendered
}

/// Safe in an address, and free of the signs that part the address's values and a row's tags.
pub fn address_part(user_text: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'_')
        .remove(b'.')
        .remove(b'/');
    utf8_percent_encode(&secrets::mask(user_text), ESCAPED).to_string()
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_is_escaped_once_and_markup_never() {
        let name = "<b title='x'>&\"";
        let link = html!("<a title=\"{name}\">{count}</a>", name, count = 1_200_usize);
        assert_eq!(
            html!("<p>{link}{none}</p>", link, none = None::<&str>).into_string(),
            "<p><a title=\"&lt;b title=&#39;x&#39;&gt;&amp;&quot;\">1,200</a></p>"
        );
    }
}
