"""What every API view shares: reading JSON, answering errors, and describing itself in the schema."""
