"""The sample pages as numbered elements, and the measures of text and markup that every learner shares."""
