#pragma once

#include <QObject>
#include <QString>

class Sender : public QObject {
  Q_OBJECT

public:
  void tell(int value) { emit secret(value, QPrivateSignal()); }
  void plain() {}

signals:
  void bare();
  void number(int value);
  void pair(const QString &text, int &count);
  void either(int value);
  void either(const QString &text);
  void secret(int value, QPrivateSignal);
  void constant(int value) const;
};
