//! Connects Sparrow's explanations to the traits through which the commands ask any game for one.

use super::story::Story;
use super::text;
use crate::game_core::{Context, Detail, Explain, Explanation, Verdict};
use crate::games::sparrow::Sparrow;
use crate::games::sparrow::rules::Deal;

impl Explanation for Story {
    fn verdict(&self) -> Verdict {
        self.value.verdict
    }

    fn text(&self) -> String {
        text::text(self)
    }

    #[cfg(feature = "cli")]
    fn picture(&self) -> crate::game_core::Picture {
        super::page::picture(self)
    }
}

impl Explain for Sparrow {
    fn legend(&self) -> &'static str {
        text::LEGEND
    }

    fn explain(
        &self,
        record: &[u8],
        moves: &[&str],
        detail: Detail,
        context: &mut Context<'_>,
    ) -> Result<Box<dyn Explanation>, String> {
        let mut story = Story::new(Deal::from_record(record).ok_or("the case breaks the rules")?, moves)?;
        story.find_best_play(context);
        if story.value.verdict != Verdict::Unknown {
            story.evaluate_choices(detail, context);
        }
        Ok(Box::new(story))
    }
}
