#pragma once

#include "core/model/device_info.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QTreeWidget;

namespace kernelscope {

/// Everything that a driver says about a device and its platform, in groups and searchable. UI thread.
class PropertiesPage : public QWidget {
public:
    PropertiesPage();

    void describe(const QString& name, const QList<Property>& properties);

private:
    void filter();

    QLabel* m_name;
    QLineEdit* m_search;
    QTreeWidget* m_tree;
};

} // namespace kernelscope
