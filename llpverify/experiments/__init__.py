"""The paper's twelve tables and measured sample complexity, on one resumable sweep runner."""
