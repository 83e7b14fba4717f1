"""The parts of the HTML report: its outline, formulas, plots and templates."""
