"""Make this folder's tables from statsmodels' copy of the 1996 American National Election Study."""

from pathlib import Path

from statsmodels.datasets import anes96

PARTIES = [
    "strong Democrat",
    "weak Democrat",
    "leans Democrat",
    "independent",
    "leans Republican",
    "weak Republican",
    "strong Republican",
]
NAMES = {
    "popul": "place",
    "PID": "party",
    "selfLR": "left_right",
    "ClinLR": "clinton_left_right",
    "DoleLR": "dole_left_right",
    "age": "age",
    "educ": "education",
    "income": "income_band",
    "TVnews": "tv_news_days",
}

folder = Path(__file__).parent
survey = anes96.load_pandas().data.astype(int)
voters = survey[list(NAMES)].rename(columns=NAMES)
voters["party"] = [PARTIES[code] for code in voters.party]
voters.to_csv(folder / "voters.csv", index=False)
survey.vote.groupby(voters.place).sum().rename("dole_votes").to_csv(folder / "places.csv")
sides = voters.party.str.extract("(Democrat|independent|Republican)")[0].str.lower() + "s"
areas = voters.groupby(["place", sides]).size().unstack(fill_value=0)
areas.assign(dole_votes=survey.vote.groupby(voters.place).sum()).to_csv(folder / "areas.csv")
survey.vote.rename("dole").to_csv(folder / "votes.csv", index=False)
