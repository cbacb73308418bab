"""Mail from files and IMAP servers, taken apart for the receipt reader."""
