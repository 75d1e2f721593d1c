"""What CSV, workbooks, JSON and Parquet share: headers, and which columns hold the text and the label."""
