"""The four learnability measures of Wisniewski & Lacroix 2017. The formulas are ours."""
