//! Reads SVG charts back, and measures their text as a viewer with the same font would.

use std::path::Path;

use ab_glyph::{Font, FontRef};

struct Text {
    content: String,
    across: (f32, f32),
    down: (f32, f32),
    is_bold: bool,
}

pub fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    tag.split_once(&format!(" {name}=\""))?.1.split('"').next()
}

fn texts(svg: &str) -> Vec<Text> {
    let faces = [dejavu::sans_condensed::regular(), dejavu::sans_condensed::bold()]
        .map(|bytes| FontRef::try_from_slice(bytes).unwrap());
    let read = |element: &str| {
        let (tag, rest) = element.split_once('>').unwrap();
        let entities =
            [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&amp;", "&")];
        let content = rest.split('<').next().unwrap().trim().to_owned();
        let content = entities.iter().fold(content, |text, (from, to)| text.replace(from, to));
        let [x, y, size] = ["x", "y", "font-size"]
            .map(|name| attribute(tag, name).unwrap().parse::<f32>().unwrap());
        let face = &faces[usize::from(tag.contains("font-weight"))];
        let glyphs: Vec<_> = content.chars().map(|character| face.glyph_id(character)).collect();
        let advances: f32 = glyphs.iter().map(|glyph| face.h_advance_unscaled(*glyph)).sum();
        let kerning: f32 = glyphs.windows(2).map(|pair| face.kern_unscaled(pair[0], pair[1])).sum();
        let width = (advances + kerning) * size / face.units_per_em().unwrap();
        let left = match attribute(tag, "text-anchor").unwrap() {
            "start" => x,
            "middle" => x - width / 2.0,
            _ => x - width,
        };
        let is_bold = tag.contains("font-weight");
        Text {
            content,
            across: (left, left + width),
            down: (y - 0.5 * size, y + 0.5 * size),
            is_bold,
        }
    };
    svg.split("<text").skip(1).map(read).collect()
}

/// All the text of an SVG chart, with wrapped lines joined again.
pub fn words(svg: &str) -> String {
    texts(svg).into_iter().map(|text| text.content).collect::<Vec<_>>().join(" ")
}

/// Fails if any text of any chart on a folder's page, in its wide or its narrow layout, is cut
/// off, runs into other text, or is not a proper number, or if a title is over two lines or has
/// backticks. Returns each wide chart's text.
pub fn charts_in(folder: &Path) -> Vec<String> {
    let page = std::fs::read_to_string(folder.join("report.html")).unwrap();
    let charts: Vec<_> =
        page.split("<svg").skip(1).map(|rest| rest.split("</svg>").next().unwrap()).collect();
    let mut faults = Vec::new();
    for svg in &charts {
        let corners = attribute(svg, "viewBox").unwrap().split(' ');
        let [_, _, width, height] =
            corners.map(|number| number.parse().unwrap()).collect::<Vec<f32>>()[..]
        else {
            panic!("no viewBox")
        };
        let texts = texts(svg);
        let title = Vec::from_iter(texts.iter().take_while(|it| it.is_bold).map(|it| &it.content));
        if !(1..=2).contains(&title.len()) || title.iter().any(|line| line.contains('`')) {
            faults.push(format!("{title:?} is no title of one or two plain lines"));
        }
        for (place, text) in texts.iter().enumerate() {
            let Text { content, across, down, .. } = text;
            if across.0 < 0.0 || across.1 > width || down.0 < 0.0 || down.1 > height {
                faults.push(format!("{content:?} is cut off"));
            }
            if content
                .split(|c: char| !c.is_alphabetic())
                .any(|word| ["NaN", "inf"].contains(&word))
            {
                faults.push(format!("{content:?} is not a number"));
            }
            let meet = |one: &(f32, f32), other: &(f32, f32)| one.0 < other.1 && other.0 < one.1;
            let hit = texts[..place]
                .iter()
                .filter(|other| meet(across, &other.across) && meet(down, &other.down));
            faults.extend(hit.map(|other| format!("{content:?} runs into {:?}", other.content)));
        }
    }
    assert_eq!(faults, [""; 0]);
    charts.into_iter().step_by(2).map(words).collect()
}
