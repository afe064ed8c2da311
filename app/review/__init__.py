"""The Review workspace shows how models, athletes and annotators are doing."""
