//! The lines of a story, which later events may add to.

/// A line is a plain sentence, or an item that is gathered with the others under its heading until the next section.
struct Line {
    /// The event that began it.
    event: usize,
    /// The later events that added to it.
    additions: Vec<usize>,
    heading: Option<String>,
    text: String,
    /// Said once of all the items that share it.
    remark: String,
}

/// A line as it is printed.
pub(super) struct FinishedLine {
    /// The event at which it is printed.
    pub event: usize,
    /// Every event that it tells.
    pub told: Vec<usize>,
    pub text: String,
}

/// A line's place in the script.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct LineId(usize);

#[derive(Default)]
pub(super) struct Script {
    /// The event being told.
    pub event: usize,
    lines: Vec<Line>,
    /// The first line of each section but the first.
    sections: Vec<usize>,
}

impl Script {
    /// Starts a section with a title that is set off from its lines.
    pub(super) fn section(&mut self, title: &str) {
        self.sections.push(self.lines.len());
        self.push(None, format!("\n{title}"));
    }

    /// Starts a line, which gets its full stop at the end.
    pub(super) fn say(&mut self, text: impl AsRef<str>) -> LineId {
        self.push(None, format!("  {}", text.as_ref()))
    }

    /// Adds an item to the section's one line with this heading, which stands where its last item would.
    pub(super) fn list(&mut self, heading: impl Into<String>, item: String) -> LineId {
        self.push(Some(heading.into()), item)
    }

    pub(super) fn add(&mut self, line: LineId, text: impl AsRef<str>) {
        self.lines[line.0].text += text.as_ref();
        self.lines[line.0].additions.push(self.event);
    }

    pub(super) fn remark(&mut self, item: LineId, remark: &str) {
        self.lines[item.0].remark = format!(" ({remark})");
        self.lines[item.0].additions.push(self.event);
    }

    pub(super) fn strike_out(&mut self, line: LineId) {
        self.lines[line.0].text.clear();
    }

    pub(super) fn is_last(&self, line: LineId) -> bool {
        line.0 + 1 == self.lines.len()
    }

    fn push(&mut self, heading: Option<String>, text: String) -> LineId {
        self.lines.push(Line { event: self.event, additions: Vec::new(), heading, text, remark: String::new() });
        LineId(self.lines.len() - 1)
    }

    pub(super) fn finish(&self) -> Vec<FinishedLine> {
        let edges: Vec<usize> = [0].into_iter().chain(self.sections.clone()).chain([self.lines.len()]).collect();
        edges.windows(2).flat_map(|edge| finish_section(&self.lines[edge[0]..edge[1]])).collect()
    }
}

fn finish_section(lines: &[Line]) -> Vec<FinishedLine> {
    let lines: Vec<&Line> = lines.iter().filter(|line| !line.text.is_empty()).collect();
    let finished = lines.iter().enumerate().filter_map(|(place, line)| {
        let is_alike = |other: &&&Line| other.heading == line.heading;
        let (parts, text) = match &line.heading {
            None => (vec![*line], line.text.clone()),
            Some(_) if lines[place + 1..].iter().any(|other| is_alike(&other)) => return None,
            Some(heading) => {
                let items: Vec<&Line> = lines.iter().filter(is_alike).copied().collect();
                let text = format!("  {heading}: {}", gather(items.iter().copied()));
                (items, text)
            }
        };
        let told = parts.iter().flat_map(|part| part.additions.iter().copied().chain([part.event])).collect();
        let is_finished = text.starts_with('\n') || text.ends_with(['!', ':']);
        Some(FinishedLine { event: line.event, told, text: if is_finished { text } else { text + "." } })
    });
    finished.collect()
}

fn gather<'a>(items: impl Iterator<Item = &'a Line>) -> String {
    let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
    for item in items {
        match groups.iter_mut().find(|(remark, _)| *remark == item.remark) {
            Some((_, texts)) => texts.push(&item.text),
            None => groups.push((&item.remark, vec![&item.text])),
        }
    }
    groups.iter().map(|(remark, texts)| texts.join(", ") + remark).collect::<Vec<_>>().join("; ")
}
