"""What a mail, a PDF or an e-invoice says about a purchase."""
